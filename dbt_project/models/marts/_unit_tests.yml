unit_tests:
  - name: a_reviewed_booking_is_one_stay_and_a_cancelled_one_is_none
    model: stays
    given:
      - input: ref('reviews')
        rows:
          - {review_id: r, booking_id: reviewed, hotel_id: "a:1"}
      - input: ref('int_bookings__latest')
        format: csv
        rows: |
          booking_id,hotel_id,stayed_on,is_cancelled
          reviewed,a:1,2024-01-10,false
          silent,a:2,2024-02-10,false
          cancelled,a:3,2024-03-10,true
      - {input: ref('int_reviews__latest'), rows: []}
      - {input: ref('int_reviews__copies'), rows: []}
    expect:
      rows:
        - {hotel_id: "a:1", review_id: r, booked_on: 2024-01-10}
        - {hotel_id: "a:2", review_id: null, booked_on: 2024-02-10}

  - name: a_hotel_takes_its_newest_fields_and_fills_gaps_from_an_alias
    model: hotels
    given:
      - input: ref('hotel_ids')
        format: csv
        rows: |
          given_hotel_id,hotel_id,hotel_key
          a:1,a:1,1
          b:9,a:1,9
          a:2,a:2,2
      - input: ref('stg_raw__hotels')
        format: csv
        rows: |
          record_id,given_hotel_id,hotel_name,price,hotel_class
          1,a:1,Harbour Inn,100,
          2,a:1,,120,
          3,b:9,The Harbour,90,3
      - {input: ref('int_destinations'), rows: []}
    expect:
      rows:
        - {hotel_id: "a:1", hotel_name: Harbour Inn, price: 120, hotel_class: 3}
        - {hotel_id: "a:2", hotel_name: Hotel 2, price: null, hotel_class: null}
