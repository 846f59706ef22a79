# One reflection against a dialogue of up to four. Give your own with --set transcripts=[...] and models=[...].
transcripts: [samples/school-phones.txt, samples/care-sensors.txt]
speakers: 1 # in each, whoever said most
factors:
  mode:
    single: {turns: 1}
    multi: {turns: 4}
replicates: 10
primary: [reflection.mean]
