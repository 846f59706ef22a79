# Two agents on a Dutch minimum wage of 14 or 18 euros.
topic: Should the Dutch minimum wage be €14 or €18 an hour?
personas:
  - name: Alex
    position: It should be €14, which employers can bear.
  - name: Robin
    position: It should be €18, which people can live on.
perspective: mirrored
rounds: 5
max_sentences: 3
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
