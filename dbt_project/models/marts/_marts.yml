models:
  - name: hotel_ids
    description: One row per id that a source gave a hotel, with the hotel that it stands for.
    columns:
      - name: given_hotel_id
        description: The source's name and its key.
        data_tests: [unique]
      - name: hotel_id
        description: The hotel's oldest id. It differs from given_hotel_id for an alias.

  - name: hotels
    description: One row per hotel. Each field is the newest that its own source gave, else an alias's.
    columns:
      - name: hotel_id
        description: The hotel's oldest id.
        data_tests: [unique]
      - name: hotel_name
        description: "'Hotel' and its key where no source names it."
      - name: destination
        description: One spelling for each place. Null where no source says.

  - name: guests
    description: One row per named guest, with or without a stay.
    columns:
      - name: guest_id
        description: The source's name and its key.
        data_tests: [unique]

  - name: reviews
    description: One row per review, in its newest full version, however many files or sites carry it.
    columns:
      - name: review_id
        description: The source's name and its key for the review or, with none, a hash of what identifies it.
        data_tests: [unique]
      - name: record_id
        description: The row of nextstay_raw.reviews that holds the text.
      - name: guest_id
        description: The writer, or the guest of the review's booking. Null if anonymous.
      - name: rating
        description: The overall rating, mapped linearly to 1-5.
      - name: original_rating
        description: The overall rating on the source's scale.

  - name: criteria_ratings
    description: One row per review and criterion that it rates, such as cleanliness.
    columns:
      - name: rating
        description: Mapped linearly to 1-5.

  - name: stays
    description: One row per stay. A booking and its review are one stay, and a cancelled booking is none.
    columns:
      - name: hotel_id
        description: Where the guest stayed.
        data_tests:
          - relationships:
              arguments: {to: ref('hotels'), field: hotel_id}
      - name: review_id
        description: Null if the stay was not reviewed.
        data_tests: [unique]
      - name: booked_on
        description: The day of the stay, where something other than its review gives one.
      - name: is_booked
        description: A booking vouches for the stay.
