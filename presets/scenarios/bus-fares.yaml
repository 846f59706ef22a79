# A deliberative poll in miniature: eight made-up people at two tables, asked before and after.
topic: Should Harwick make its buses free, and pay for that with a charge on parking?
situation: >-
  Harwick is a made-up town, and its residents here are made up too. They are meeting in small groups
  to advise the council. Everyone keeps each turn to two or three short sentences.
population:
  file: samples/made-up-residents.csv
  id: id
  card: [age, role, "You mostly get about {travel}."]
tables: {count: 2, balance: [travel]}
briefing: samples/made-up-bus-briefing.txt
questionnaire:
  scale: [0, 10]
  ends: [strongly oppose, strongly support]
  known: "{item}"
  items:
    free_buses: Make the town's buses free.
    parking_charge: Charge for parking in the town centre.
rounds: 1
sampling: {max_tokens: 150}
