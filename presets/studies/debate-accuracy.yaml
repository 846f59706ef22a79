# Debate against one agent, and against self-consistency at the same number of calls. Give your own questions with --set scenario=FILE.
scenario: samples/questions.jsonl
factors:
  method: # for n agents. Keep `samples` at one more than the debate's `rounds`
    single: {rounds: 0, voters: 1} # 1 call
    self-consistency: {rounds: 0, samples: 3} # 3n ballots, none of which sees another
    debate: {rounds: 2} # 2n speeches and n ballots
control: {method: self-consistency}
primary: [decision.correct]

decision: reasoned
moderator: simultaneous # so that the first answers are independent
prompts:
  persona/speak: >-
    {% include "persona/mind" %}
    As {{ label }}, tell the others anything that only you know, and check any answers given so far.
    Work the question out step by step, in a few short sentences, and end with your answer.
sampling: {max_tokens: 400} # of a speech or a ballot
judges: []
memory: false
guidance: false
enforce: false
carry_over: false
