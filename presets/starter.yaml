# A Folkmoot scenario. Only `topic` and `personas` are required; the other values shown are the defaults.
# `folkmoot list` names the moderators, reasoning strategies and judges.

topic: Should the town centre close to cars?

# A list like this one, or a CSV file with a persona a row, or a number for the model to cast.
personas:
  - name: Ana Ruiz
    role: shop owner
    position: Closing it would cost me my customers.
    conviction: 80                     # per cent
    goal: Keep delivery access.        # private
    secret: She plans to sell the shop.   # private
    knows:                             # private until she says it
      - Footfall rose 12% in the trial week.
  - name: Ben Okafor
    role: parent
    position: My children should be able to walk to school safely.
    tone: warm but insistent           # also: personality, manner, age, place, background
  - name: Mei Tanaka
    role: bus planner
    position: It can work, but only with better buses first.

# language: de           # of the speech, the moderator's remarks and the judges' reasons
rounds: 5                # a round is as many turns as there are personas
moderator: round_robin   # or simultaneous, random, free, responsive, facilitator, human
rules: []                # any of give_reasons, answer_someone, no_repeats, final_position
reasoning: []            # any of bdi, emp, mro, slow
memory: true             # speakers recall earlier rounds
closing: false           # independent closing statements
decision: none           # or majority, ranked, mediated
judges: [measures]       # also speech_dqi, stance, minutes, dqi, social, discourse
seed: 42

# model: ollama:llama3.2   # or give --model; without either, an embedded model runs on this machine
