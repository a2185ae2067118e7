models:
  - name: int_reviews__latest
    description: >
      One row per review and source. Records with one review id, one booking, or one named guest, hotel and
      day are versions of one review. The newest wins, but never a stub or a version that was seen before.
  - name: int_reviews__copies
    description: >
      One row per review that repeats another: an anonymous one with the same hotel, day, wording and stars,
      or a long text that another site also carries, with or without its title.
  - name: int_bookings__latest
    description: One row per booking, as it was last reported; for a party or a tour, per guest and hotel.
  - name: int_bookings__reviewed
    description: One row per booking that has a review.
    columns:
      - name: review_id
        data_tests: [unique]
  - name: int_destinations
    description: One row per given hotel id with a known place, under that place's one spelling.
