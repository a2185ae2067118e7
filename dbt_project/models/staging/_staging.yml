sources:
  - name: raw
    schema: nextstay_raw
    description: What the sources gave. A higher record_id came later.
    tables:
      - name: reviews
      - name: bookings
      - name: hotels
      - name: guests
      - name: hotel_aliases
  - name: state
    schema: nextstay_state
    tables:
      - name: runs

models:
  - name: stg_raw__reviews
    description: One row per version or copy of a review. The text itself stays in raw.
  - name: stg_raw__bookings
    description: One row per version of a booking.
  - name: stg_raw__hotels
    description: One row per description that a source gave of a hotel.
  - name: stg_raw__guests
    description: One row per description that a source gave of a guest.
  - name: stg_raw__hotel_aliases
    description: One row per id that turned out to name an older hotel.
