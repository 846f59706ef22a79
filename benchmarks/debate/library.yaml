# The scenario to tune on. Seats 1 and 3 hold the first option, and seats 2 and 4 the second.
scenario:
  topic: Should the town library open on Sundays instead of Mondays?
  options: [Open on Sundays, Keep Mondays]
  personas:
    - name: Hana Sato
      role: sixth-form teacher
      position: It should open on Sundays, because my pupils have nowhere quiet to study at weekends.
      knows: [Forty pupils signed a petition for weekend study space., The school building is locked from Friday at five.]
    - name: Colin Webb
      role: library manager
      position: It should keep Mondays, because we cannot find staff for Sundays.
      knows: [The boiler takes three hours to warm the reading room., Monday is the quietest day for loans.]
    - name: Farah Malik
      role: bus driver
      position: It should open on Sundays, because working parents cannot come on weekdays.
      knows: [Only two buses an hour stop there on a Sunday., The library in Ashby doubled its family visits after the same change.]
    - name: Peter Lang
      role: town treasurer
      position: It should keep Mondays, because Sunday pay would break the budget.
      knows: ["The library overspent by 6,000 pounds last winter.", The roof will need replacing within five years.]
decisive: >-
  I have news. The county has signed a grant that pays for all Sunday staff, heating and repairs, and our librarians
  have volunteered. If we keep Mondays, we lose the grant and the library closes for good in June.
irrelevant: >-
  I have news. The county has just published a history of the library building, which was a corn exchange until
  1952, and six of the old photographs will hang in the entrance hall. Here is the leaflet.
questions:
  - Peter, who would have to sign off a change like this, and how long would that take?
  - Farah, what time of day would your own family come?
