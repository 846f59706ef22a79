# For the report: no prompt was tuned on it.
scenario:
  topic: Should the village sell its old orchard for twelve affordable homes?
  options: [Sell the orchard, Keep the orchard]
  personas:
    - name: Imran Shah
      role: housing officer
      position: We should sell it, because young families are being priced out of the village.
      knows: [Thirty-one households are on the waiting list., The builder went over budget on its last two sites.]
    - name: Greta Moss
      role: beekeeper
      position: We should keep it, because its old trees shelter rare wildlife.
      knows: [The harvest fair raises 900 pounds each autumn., Vandals have broken the fence twice since Easter.]
    - name: Joan Tully
      role: head of the primary school
      position: We should sell it, because the school will close without more children.
      knows: [Only seven children joined the reception class this year., The kitchen cannot cook for more than eighty.]
    - name: Marek Dunn
      role: retired farmer
      position: We should keep it, because it is the only green space that the village has.
      knows: [The lower corner floods every February., A water main runs under the north hedge.]
decisive: >-
  I have news. The buyer has signed over a wildlife meadow twice the size, as a village green. The orchard's trees are
  all dead of blight, and if we keep it, the county takes the land for a lorry park in June.
irrelevant: >-
  I have news. The county archivist has found that the lane past the orchard was called Cider Row until 1890, and
  the parish newsletter will print the old map next month on its back page. Here is a copy.
questions:
  - Marek, what was that land used for when you were young?
  - Joan, how many more pupils would you need to be safe?
