# Two agents on robots in health care.
topic: Should robots be used in health care?
personas:
  - name: Alex
    position: Robots should take on much of the work of care.
  - name: Robin
    position: Care should stay in human hands.
perspective: mirrored
rounds: 5
max_sentences: 3
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
