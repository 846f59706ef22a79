# Two agents talk about whatever they like, with no positions or goals.
topic: Anything that you would like to talk about.
personas:
  - name: Alex
  - name: Robin
perspective: mirrored
turns: 10
max_sentences: 3
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
