# Two agents make a poem to fixed constraints: one writes, the other checks.
topic: Writing a poem about a harbour in winter.
situation: >-
  The poem must have six lines, rhyme ABABCC, have no more than eight words in a line, and never use the
  words "cold", "sea" or "the".
personas:
  - name: Alex
    role: poet
    goal: Write the poem, and mend each fault that is found. Give the whole poem every time, and little else.
  - name: Robin
    role: checker
    goal: Check each version against every constraint, and name the lines at fault. Approve only a poem with none.
perspective: mirrored
turns: 10
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
