# Two agents on halving Dutch livestock.
topic: Should the Netherlands halve its livestock?
personas:
  - name: Alex
    position: Livestock should be halved, for the sake of nature and the climate.
  - name: Robin
    position: Livestock should not be halved, since farmers and the countryside depend on it.
perspective: mirrored
rounds: 5
max_sentences: 3
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
