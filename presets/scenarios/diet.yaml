# Two agents on a vegan or an omnivore diet.
topic: Is a vegan or an omnivore diet better?
personas:
  - name: Alex
    position: A vegan diet is better.
  - name: Robin
    position: An omnivore diet is better.
perspective: mirrored
rounds: 5
max_sentences: 3
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
