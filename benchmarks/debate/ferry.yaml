# For the report: no prompt was tuned on it.
scenario:
  topic: Should the island replace its diesel ferry with an electric one?
  options: [Buy the electric ferry, Keep the diesel ferry]
  personas:
    - name: Ailsa Muir
      role: island doctor
      position: We should buy the electric ferry, because the fumes harm people who live by the pier.
      knows: [Nine children on the quay use inhalers., The air ambulance was called out five times last year.]
    - name: Tomas Berg
      role: harbour master
      position: We should keep the diesel ferry, because the island's power line is too weak to charge a new one.
      knows: [The slipway was resurfaced in the spring., Storms cancelled twenty sailings last winter.]
    - name: Priya Nair
      role: hotel owner
      position: We should buy the electric ferry, because the old one keeps breaking down.
      knows: [A wedding party was stranded in August., Most guests arrive without a car.]
    - name: Owen Price
      role: council accountant
      position: We should keep the diesel ferry, because the island cannot afford a new one.
      knows: [Ticket prices have been frozen for six years., The insurance is due for renewal in October.]
decisive: >-
  I have news. The government has signed to pay for the whole electric ferry and a new power line. The inspectors
  have condemned the diesel ferry, so if we keep it, the island has no ferry at all from May.
irrelevant: >-
  I have news. The government has just printed a set of stamps with the island's lighthouse on one of them, and
  the post office will have them on sale from May. Here is a picture of it.
questions:
  - Owen, which other spending would you cut first, if you had to?
  - Priya, what do your guests say about the crossing?
