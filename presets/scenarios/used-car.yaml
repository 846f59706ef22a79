# Two agents haggle over a used car, each with a private target price.
topic: The sale of a seven-year-old hatchback with 95,000 km on the clock, advertised at 9,500 euros.
personas:
  - name: Alex
    role: buyer
    goal: Buy the car for 7,500 euros if you can. Pay no more than 8,600.
  - name: Robin
    role: seller
    goal: Sell the car for 9,000 euros if you can. Take no less than 8,000.
perspective: mirrored
turns: 10
max_sentences: 3
closing: true
memory: false
guidance: false
sampling: {temperature: 1, frequency_penalty: 1, presence_penalty: 1, max_tokens: 150}
