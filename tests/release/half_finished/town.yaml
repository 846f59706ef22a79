topic: Should the town centre close to cars?
personas:
  - {name: Ana Ruiz, role: shop owner, position: It would cost me customers.}
  - {name: Ben Okafor, role: parent, position: Children need safe streets., reasoning: [bdi]}
  - {name: Mei Tanaka, role: bus planner, position: Only with better buses.}
rounds: 3
moderator: facilitator
options: [Close it, Keep it open]
decision: majority
poll: true
model: openai:scripted
