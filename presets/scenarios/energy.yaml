# Two agents on nuclear or renewable energy.
topic: Should the energy transition rest on nuclear power or on renewables?
personas:
  - name: Alex
    position: It should rest on renewables alone.
  - name: Robin
    position: It should rest on nuclear power.
perspective: mirrored
rounds: 5
max_sentences: 3
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
