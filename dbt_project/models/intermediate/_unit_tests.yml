unit_tests:
  - name: the_newest_version_wins_but_never_a_stub_or_one_seen_before
    model: int_reviews__latest
    given:
      - &one_hotel
        input: ref('hotel_ids')
        rows:
          - {given_hotel_id: "a:1", hotel_id: "a:1"}
      - input: ref('stg_raw__reviews')
        format: csv
        rows: |
          record_id,source,given_review_id,given_hotel_id,original_rating,scale_low,scale_high,is_stub
          1,a,a:edited,a:1,10,1,10,false
          2,a,a:edited,a:1,1,1,10,false
          3,a,a:edited,a:1,10,1,10,false
          4,a,a:cut,a:1,5.5,1,10,false
          5,a,a:cut,a:1,7,1,10,true
    expect:
      rows:
        - {review_id: "a:edited", record_id: 2, rating: 1}
        - {review_id: "a:cut", record_id: 4, rating: 3}

  - name: without_ids_only_a_named_guest_on_the_same_day_edits
    model: int_reviews__latest
    given:
      - *one_hotel
      - input: ref('stg_raw__reviews')
        format: csv
        rows: |
          record_id,record_hash,source,given_hotel_id,guest_id,reviewed_on,original_rating
          1,00000000000000000000000000000001,a,a:1,a:g,2024-05-01,2
          2,00000000000000000000000000000002,a,a:1,a:g,2024-05-01,3
          3,00000000000000000000000000000003,a,a:1,a:g,2024-06-01,4
          4,00000000000000000000000000000004,a,a:1,,2024-05-01,2
          5,00000000000000000000000000000005,a,a:1,,2024-05-01,3
    expect:
      rows: [{record_id: 2}, {record_id: 3}, {record_id: 4}, {record_id: 5}]

  - name: an_edition_without_ids_overlaps_one_with_them
    model: int_reviews__latest
    given:
      - *one_hotel
      - input: ref('stg_raw__reviews')
        format: csv
        rows: |
          record_id,source,given_review_id,given_hotel_id,guest_id,reviewed_on,original_rating
          1,a,a:r1,a:1,a:g,2024-05-01,2
          2,a,,a:1,a:g,2024-05-01,3
    expect:
      rows:
        - {review_id: "a:r1", record_id: 2}

  - name: long_texts_show_copies_and_short_ones_pair_off_between_loads
    model: int_reviews__copies
    given:
      - input: ref('int_reviews__latest')
        format: csv
        rows: |
          review_id,first_record_id,load_id,source,hotel_id,guest_id,is_unidentified,has_telling_text,wording_hash
          anonymous,1,1,a,a:1,,true,true,00000000000000000000000000000001
          named,2,1,a,a:1,a:g,false,true,00000000000000000000000000000001
          syndicated,3,2,b,a:1,b:g,false,true,00000000000000000000000000000001
          elsewhere,4,2,b,a:2,,true,true,00000000000000000000000000000001
          short,5,1,a,a:1,,true,false,00000000000000000000000000000002
          short_by_another,6,1,a,a:1,,true,false,00000000000000000000000000000002
          short_in_next_edition,7,3,a,a:1,,true,false,00000000000000000000000000000002
          short_on_another_site,8,2,b,a:1,,true,false,00000000000000000000000000000002
    expect:
      rows: [{review_id: anonymous}, {review_id: syndicated}, {review_id: short_in_next_edition}]

  - name: a_copy_may_lack_the_title
    model: int_reviews__copies
    given:
      - input: ref('int_reviews__latest')
        format: csv
        rows: |
          review_id,first_record_id,load_id,source,hotel_id,is_unidentified,has_telling_text,wording_hash,body_hash
          titled,1,1,a,a:1,true,true,00000000000000000000000000000001,00000000000000000000000000000002
          untitled,2,2,b,a:1,true,true,00000000000000000000000000000002,
    expect:
      rows: [{review_id: untitled}]

  - name: a_review_is_of_the_booking_it_names_or_else_the_last_before_it
    model: int_bookings__reviewed
    given:
      - input: ref('int_bookings__latest')
        format: csv
        rows: |
          booking_id,given_booking_id,guest_id,hotel_id,stayed_on,is_cancelled
          january,january,a:g,a:1,2024-01-10,false
          march,march,a:g,a:1,2024-03-10,false
          april,april,a:g,a:1,2024-04-10,false
          may,may,a:g,a:1,2024-05-10,true
          august,august,a:g,a:1,2024-08-10,false
      - input: ref('int_reviews__latest')
        format: csv
        rows: |
          review_id,booking_id,guest_id,hotel_id,reviewed_on
          late,january,,a:1,2024-09-01
          plain,,a:g,a:1,2024-06-01
    expect:
      rows:
        - {booking_id: january, review_id: late}
        - {booking_id: april, review_id: plain}

  - name: each_place_has_one_spelling_and_namesakes_stay_apart
    model: int_destinations
    given:
      - input: ref('hotel_ids')
        format: csv
        rows: |
          given_hotel_id,hotel_id
          a:1,a:1
          a:2,a:2
          b:1,a:1
          a:3,a:3
          a:4,a:4
      - input: ref('stg_raw__hotels')
        format: csv
        rows: |
          given_hotel_id,source,destination,country
          a:1,a,Porto,PT
          a:2,a,PORTO,PT
          b:1,b,"Porto, Norte",Portugal
          a:3,a,Cambridge,GB
          a:4,a,Cambridge,US
    expect:
      format: csv
      rows: |
        given_hotel_id,destination
        a:1,"Porto, Norte"
        a:2,"Porto, Norte"
        b:1,"Porto, Norte"
        a:3,"Cambridge, GB"
        a:4,"Cambridge, US"
