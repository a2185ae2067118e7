"""Which column is taken for which field."""

import csv
import io

import pytest

from nextstay.sources.records import Unreadable

ROWS = range(24)
HOTELS = ["Hotel Aurora", "The Mariner Inn", "Casa Verde"]
PEOPLE = ["Ana", "Ben", "Chloe", "Dev", "Eli", "Fay", "Gus"]
VALUES = {
    "hotel": [HOTELS[row // 8] for row in ROWS],
    "hotel_id": [700 + row // 8 for row in ROWS],
    "address": [f"{row // 8 + 1} Quay Street" for row in ROWS],
    "destination": [["Porto", "Leeds", "Graz"][row // 8] for row in ROWS],
    "country": [["Portugal", "England", "Austria"][row // 8] for row in ROWS],
    "latitude": [41.1 + row // 8 for row in ROWS],
    "hotel_class": [3 + row // 8 for row in ROWS],
    "average": [[4.3, 3.9, 4.6][row // 8] for row in ROWS],
    "person": [PEOPLE[row % 7] for row in ROWS],
    "guest_id": [f"u{1000 + row % 17}" for row in ROWS],
    "guest_country": [["France", "Japan", "Peru"][row % 3] for row in ROWS],
    "review_id": [90_000 + 7 * row for row in ROWS],
    "booking_id": [f"BK{500 + row}" for row in ROWS],
    "date": [f"2024-03-{row + 1:02}" for row in ROWS],
    "one_day": ["2024-06-30"] * len(ROWS),
    "row": [row + 1 for row in ROWS],
    "other_date": [f"2024-01-{row + 2:02}" for row in ROWS],
    "rating": [[5, 4, 5, 3, 4, 1, 5][row % 7] for row in ROWS],
    "criterion": [[4, 5, 2, 5, 3][row % 5] for row in ROWS],
    "count": [[1, 2, 1, 3][row % 4] for row in ROWS],
    "amount": [80 + 3 * row for row in ROWS],
    "title": [f"Great hotel {row}" for row in ROWS],
    "text": [f"We slept well in room {row} and would come again." for row in ROWS],
    "liked": [f"The view from floor {row}" for row in ROWS],
    "disliked": [f"The noise until {row} o'clock" for row in ROWS],
    "reply": [f"Thank you for staying with us in room {row}." for row in ROWS],
    "status": [["ok", "cancelled", "ok"][row % 3] for row in ROWS],
    "trip_type": [["Couple", "Family"][row % 2] for row in ROWS],
}

# Each column is HEADER=FIELD if it should be read, and HEADER~SORT if it should not.
EXPORTS = {
    "German": """
        Hotelname=hotel; Stadt=destination; Kundennummer=guest_id; Gastname~person; Bewertungsdatum=date;
        Gesamtbewertung=rating; Sauberkeit=criterion:cleanliness;
        Preis-Leistungs-Verhältnis=criterion:value; Überschrift=title; Bewertungstext=text;
        Antwort des Hotels~reply; Anzahl Nächte~count; Reiseart=trip_type""",
    "French": """
        Nom de l'établissement=hotel; Ville=destination; Date de l'avis=date; Date du séjour~other_date;
        Note=rating; Note moyenne~average; Points positifs=liked; Points négatifs=disliked;
        Étoiles=hotel_class""",
    "Spanish": """
        Alojamiento=hotel; Fecha del comentario=date; Nombre del cliente~person;
        Número de reserva=booking_id; Título del comentario=title; Comentario positivo=liked;
        Comentario negativo=disliked; Puntuación del comentario=rating; Personal=criterion:service;
        Respuesta del alojamiento~reply""",
    "Italian": """
        Struttura=hotel; Data recensione=date; Voto=rating; Recensione=text; Pulizia=criterion:cleanliness""",
    "Portuguese": """
        Nome do hotel=hotel; ID do usuário=guest_id; Data da avaliação=date; Avaliação=rating;
        Comentário=text; Cidade=destination""",
    "Dutch": """
        Hotelnaam=hotel; Klantnummer=guest_id; Datum=date; Cijfer=rating; Beoordeling=text""",
    "Russian": """
        Название отеля=hotel; Автор~person; Дата отзыва=date; Оценка=rating; Текст отзыва=text""",
    "Croatian, with endings": """
        Naziv hotela=hotel; Datum recenzije=date; Ocjena=rating; Komentar=text""",
    "Swahili, which the vocabulary lacks": """
        Makazi=hotel; Mgeni~person; Tarehe=date; Alama=rating; Maoni=text""",
    "a warehouse's abbreviations": """
        BKG_NBR=booking_id; PROP_CD=hotel_id; MBR_ID=guest_id; ARRV_DT=date; BKG_DT~other_date""",
    "Turkish": """
        Otel Adı=hotel; Kullanıcı~person; Yorum Tarihi=date; Puan=rating; Yorum=text""",
    "Chinese": """
        酒店名称=hotel; 用户ID=guest_id; 评论时间=date; 评分=rating; 评论内容=text;
        服务评分=criterion:service""",
    "Japanese": """
        施設名=hotel; 投稿日=date; 総合評価=rating; 口コミ本文=text; 立地=criterion:location""",
    "Korean": """
        호텔명=hotel; 작성일=date; 평점=rating; 리뷰 내용=text""",
    "Arabic": """
        اسم الفندق=hotel; التاريخ=date; التقييم=rating; التعليق=text""",
    "an unknown language": """
        hotel=hotel; päivämäärä=date; tähdet=rating; yöt~count; palaute=text""",
    "capitals run together": """
        HOTELID=hotel_id; USERID=guest_id; PUBLISHEDATDATE=date; OVERALLRATING=rating""",
    "a hotel's own rating beside the review's": """
        name=hotel; place_id=hotel_id; rating~average; reviews~amount; author_title~person;
        author_id=guest_id; review_text=text; owner_answer~reply; review_rating=rating;
        review_datetime_utc=date; owner_answer_timestamp~other_date; review_likes~count""",
    "flattened JSON": """
        id=review_id; locationId=hotel_id; placeInfo/name=hotel; placeInfo/rating~average;
        placeInfo/latitude=latitude; publishedDate=date; travelDate~other_date; rating=rating; title=title;
        text=text; user/userId=guest_id; user/name~person; ownerResponse/text~reply; tripType=trip_type""",
    "likes and dislikes": """
        hotelId=hotel_id; userName~person; userLocation~guest_country; reviewDate=date;
        checkInDate~other_date; rating=rating; reviewTitle=title; likedText=liked; dislikedText=disliked;
        numberOfNights~count; travelerType=trip_type; propertyResponse~reply""",
    "stars that guests gave": """
        review_id=review_id; user_id=guest_id; business_id=hotel_id; stars=rating; useful~count; text=text;
        date=date""",
    "stars that hotels have": """
        hotel=hotel; stars=hotel_class; score=rating; number of guests~count; comment=text""",
    "a research table": """
        accommodation_id=hotel_id; accommodation_score~average; review_score=rating;
        accommodation_star_rating=hotel_class; accommodation_country=country; guest_country=guest_country;
        review_positive=liked; review_negative=disliked; review_helpful_votes~count; guest_type=trip_type""",
    "a survey": """
        Timestamp=date; Which hotel did you stay at?=hotel; How would you rate your stay overall?=rating;
        How would you rate the cleanliness?=criterion:cleanliness; Any other comments?=text;
        Likelihood to recommend~criterion; Loyalty number=guest_id""",
    "pages for ids": """
        hotel_url=hotel_id; author_url=guest_id; author~person; rating=rating""",
    "a scrape": """
        review_title=title; reviewed_at=date; reviewed_by~person; crawled_at~other_date; hotel_name=hotel;
        avg_rating~average; nationality=guest_country; rating=rating; review_text=text""",
    "the hotel's id under a bare id": """
        id=hotel_id; name=hotel; address=address; reviews.rating=rating; reviews.dateSeen~other_date;
        reviews.date=date; reviews.username~person""",
    "a guest's name and country under bare headers": """
        hotel=hotel; name~person; country=guest_country; score=rating""",
    "criteria with no known name": """
        hotel=hotel; rating=rating; ratings.spa=criterion:spa; sentiment_score~criterion;
        criterion:Pool area=criterion:pool_area; location=criterion:location""",
    "a place under location": """
        hotel=hotel; location=destination; rating=rating; date=date""",
    "an id's last noun": """
        propertyId=hotel_id; hotelReviewId=review_id; review.user.id=guest_id; rating=rating""",
    "a text beside its raw form": """
        hotel=hotel; raw_review_text~reply; review_text=text; RatingDate=date; VisitDate~other_date""",
    "the day of collection": """
        hotel=hotel; rating=rating; harvest_date~one_day; scraping_date~other_date""",
    "a reviewed company": """
        company_name=hotel; stars=rating; text=text""",
    "a town under place": """
        name=hotel; place~destination; userCode=guest_id; date=date""",
    "praise and complaint in Russian": """
        Отель=hotel; Положительный отзыв=liked; Отрицательный отзыв=disliked""",
    "a post and its reply in Japanese": """
        施設名=hotel; 投稿番号=review_id; 投稿年月日=date; 投稿本文=text; 施設回答本文~reply""",
    "bookings that an employer paid for": """
        Resort=hotel; Number=booking_id; GUEST_NAME_ID=guest_id; COMPANY_NAME~person; Company ID~amount;
        date_from=date; date_to~other_date; RESV_STATUS=status""",
    "bookings in French": """
        N° de réservation=booking_id; Hôtel=hotel; N° client=guest_id; Date de début=date;
        Date de fin~other_date""",
    "bookings from one day to another": """
        Haus=hotel; Gast-Nr.=guest_id; Von=date; Bis~other_date; Gebucht am~other_date""",
    "nested bookings": """
        booking.id=booking_id; booking.hotel.id=hotel_id; booking.guest.id=guest_id; start_date=date;
        end_date~other_date""",
    "a guest's id with a short name": """
        hotel=hotel; u_id=guest_id; title=title; rating=rating""",
    "bookings in numbered rows": """
        No.~row; hotel=hotel; guest_id=guest_id""",
    "bookings": """
        Book number=booking_id; Property=hotel; Guest name(s)~person; Customer ID=guest_id; Check-in=date;
        Booked on~other_date; Status=status; Rooms~count; Rate~amount; Comments~reply""",
    "bookings in German": """
        Buchungsnummer=booking_id; Hotel=hotel; Kunden-Nr.=guest_id; Anreise=date; Buchungsdatum~other_date;
        Buchungsstatus=status; Preis~amount""",
    "a database's bookings": """
        id=booking_id; property_id=hotel_id; customer_id=guest_id; created_at~other_date; arrival_date=date;
        state=status""",
}


def table(columns):
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


@pytest.mark.parametrize("export", EXPORTS)
def test_columns_are_recognised_from_headers_and_values(understand, export):
    columns, expected = {}, {}
    for column in map(str.strip, EXPORTS[export].split(";")):
        header, _, field = column.replace("~", "=").partition("=")
        columns[header] = VALUES[field.partition(":")[0]]
        if "=" in column:
            expected[field] = header
    found = understand(table(columns))
    assert found.columns == expected
    assert len(found.reviews + found.bookings) == len(ROWS)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("hotel,rating\nAurora,4\nMariner,5\n", "reviews"),
        ("hotel,destination,rating\nAurora,Porto,4\nMariner,Leeds,5\n", "reviews"),
        ("hotel,text\nAurora,Fine\nMariner,Loud\n", "reviews"),
        ("guest_id,hotel_id\ng1,h1\ng2,h1\n", "bookings"),
        ("guest_id,hotel_id,date,rating,text\ng1,h1,2024-01-01,,\ng2,h1,2024-01-02,,\n", "bookings"),
        ("id,name,city,stars,rating\n1,Aurora,Porto,4,8.7\n2,Mariner,Leeds,3,7.9\n", "hotels"),
        (
            "hotel_id,hotel,stars,latitude,created_at\n1,Aurora,4,41.1,2020-01-01\n2,Sol,3,40,2020-02-01\n",
            "hotels",
        ),
        ("hotel_id,guest_id,rating\nh1,g1,4\nh2,g2,5\n", "reviews"),
        ("hotel,city,score,review\nAurora,Porto,8.4,Very good\nSol,Leeds,9.1,Superb\n", "hotels"),
        ("hotel,city,number of bookings\nAurora,Porto,310\nSol,Leeds,275\n", "hotels"),
        ("guest_id,name,company_name\n1,Ana,Acme\n2,Ben,Acme\n", "guests"),
        ("hotel_id,city,stars,Opening date\n1,Porto,4,2011-03-01\n2,Leeds,5,2015-04-01\n", "hotels"),
        ("Hotel,Average rating,Reviews\nAurora,7.3,3\nSol,7.8,4\n", "hotels"),
        ("hotel,guest_id,Cleanliness,Staff\nAurora,g1,4,5\nAurora,g2,2,3\n", "reviews"),
        ("hotel_id,hotel\n1,Aurora\n2,Mariner\n", "hotels"),
        ("hotel_id,hotel,city,status\n1,Aurora,Porto,active\n2,Sol,Leeds,deleted\n", "hotels"),
        (
            "hotel_id,hotel,city,stars,description,created_at\n"
            "1,Aurora,Porto,4,A quiet house by the river,2020-01-01\n"
            "2,Sol,Leeds,3,Forty rooms beside the station,2020-02-01\n",
            "hotels",
        ),
        ("guest_id,country,status\n1,Peru,active\n2,Chad,deleted\n", "guests"),
        (
            "id,hotel,city,description,rating\n1,Aurora,Porto,By the river,4\n2,Sol,Leeds,Central,3\n",
            "hotels",
        ),
        (
            "hotel,city,price,rating,review\nAurora,Porto,90,4.5,By the river\nSol,Leeds,70,3.9,Central\n",
            "hotels",
        ),
        (
            "created_at,name,address,status\n2024-01-01,Aurora,1 Quay,active\n2024-01-02,Sol,2 Hill,active\n",
            "hotels",
        ),
        ("hotel_id,city,rating,created_at\n1,Porto,8.5,2024-01-01\n2,Leeds,7,2024-01-02\n", "reviews"),
        (
            "id,hotel_id,city,created_at,status\n7,1,Porto,2024-01-01,ok\n8,2,Leeds,2024-01-02,ok\n",
            "bookings",
        ),
        ("id,name,country,age\n1,Ana,Peru,31\n2,Ben,Chad,45\n", "guests"),
        ("guest_id,guest_country\n1,Peru\n2,Chad\n", "guests"),
        ("id,name,email,city\n1,Ana,ana@example.com,Lima\n2,Ben,ben@example.com,Oslo\n", "guests"),
    ],
)
def test_a_table_is_of_one_kind(understand, content, kind):
    found = understand(content)
    assert len(getattr(found, kind)) == 2
    assert not any(getattr(found, other) for other in {"reviews", "bookings", "guests", "rejects"} - {kind})


def test_a_search_for_one_nights_prices_lists_hotels(understand):
    rows = "".join(f"{name} Inn,Porto,2024-05-01,90\n" for name in PEOPLE)
    found = understand("hotel,city,checkin,price\n" + rows)
    assert (len(found.hotels), found.bookings) == (len(PEOPLE), [])


def test_a_catalogues_id_for_two_hotels_keeps_the_first_and_reports_the_second(understand):
    found = understand("hotel_id,hotel,location\n1,Aurora,12 Rua do Cais Porto\n1,Sol,3 High Street Leeds\n")
    assert [(hotel.hotel_name, hotel.address) for hotel in found.hotels] == [
        ("Aurora", "12 Rua do Cais Porto")
    ]
    assert "another hotel" in found.rejects[0].reason


def test_a_sentiment_score_is_no_criterion(understand):
    found = understand("hotel,rating,service_score\nAurora,4,1\nAurora,2,-0.5\n")
    assert [review.criteria for review in found.reviews] == [{}, {}]


def test_a_catalogues_stars_are_its_hotels_class(understand):
    hotel, _ = understand("id,name,city,stars,price\n1,Aurora,Porto,4,€1.250\n2,Sol,Leeds,3,90\n").hotels
    assert (hotel.hotel_key, hotel.hotel_name, hotel.hotel_class, hotel.price) == ("1", "Aurora", 4, 1250)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("hotel,Score 1,Score 2\nAurora,4,2\n", "--column 'rating=Score 1' or --column 'rating=Score 2'"),
        (
            "hotel,user_id,author_id,rating\nAurora,1,7,4\n",
            "--column guest_id=author_id or --column guest_id=user_id",
        ),
        ("name,date,score\nAna,2024-01-01,4\nBen,2024-01-02,5\n", '--hotel "Its name"'),
        ("id,name,country\n1,Aurora,Peru\n2,Sol,Chad\n", "--column hotel_id=id or --column guest_id=id"),
        ("hotel,Score,Stars\nAurora,4,2\nAurora,5,3\n", "--column rating=Score or --column rating=Stars"),
        ("hotel,date,rating\nAurora,01/02/2024,4\n", "--dates day-first or --dates month-first"),
        ("hotel,rating\nAurora,2\nAurora,3\nAurora,4\nAurora,7\n", "--scale 1-5 or --scale 1-10"),
        ("hotel,date,rating\nAurora,24/01/05,4\nAurora,24/02/11,5\n", "--dates year-first"),
        ("hotel,rating\nAurora,0\nAurora,1\n", "--scale 0-1"),
        ("hotel,guest_id,City\nAurora,g1,Lima\nAurora,g2,Oslo\n", "--column destination= for the first"),
        (
            "hotel,rating,City\n" + "".join(f"Aurora,4,{town}\n" for town in PEOPLE),
            "--column destination= for the first",
        ),
        ("hotel,guest_id,status,is_no_show\nA,g1,O,0\nA,g2,X,0\n", "--cancelled CODE"),
        ("sku,quantity\nA1,3\n", "--column rating=HEADER"),
    ],
)
def test_two_readings_are_refused_with_the_option_that_settles_them(understand, content, advice):
    with pytest.raises(Unreadable) as refusal:
        understand(content)
    assert advice in str(refusal.value)


def test_the_user_has_the_last_word_on_columns(understand):
    content = "Where,Who,Score A,Score B,Zz,date\nAurora,Ana,4,2,5,2024-01-01\n"
    columns = {
        "hotel": "where",
        "guest_id": "Who",
        "rating": "Score B",
        "criterion:Sleep Quality": "Zz",
        "date": "",
    }
    (review,) = understand(content, columns=columns).reviews
    assert (review.hotel_key, review.guest_key, review.rating, review.reviewed_on) == (
        "Aurora",
        "Ana",
        2,
        None,
    )
    assert review.criteria["sleep_quality"] == 5


def test_a_kind_of_room_under_an_unknown_header_is_not_the_hotel(understand):
    rooms = [["Garden Suite", "Hotel room"][row % 2] for row in ROWS]
    with pytest.raises(Unreadable, match="no column names the hotel"):
        understand(table({"Chumba": rooms, "rating": VALUES["rating"]}))


def test_a_place_that_varies_in_a_file_about_one_hotel_is_not_the_hotel(understand):
    found = understand(table({"place": VALUES["guest_country"], "rating": VALUES["rating"]}), hotel="Aurora")
    assert {review.hotel_key for review in found.reviews} == {"Aurora"}
    assert "export.csv: not read: place" in found.notes


def test_a_display_name_is_not_a_guest(understand):
    for header in ("guest", "Guest name", "username", "author"):
        found = understand(f"hotel,{header},rating\nAurora,Ana,4\nAurora,Ana,5\n")
        assert [review.guest_key for review in found.reviews] == [None, None]


def test_a_column_whose_only_value_comes_late_is_read(understand):
    found = understand("hotel,guest_id,rating\n" + "Aurora,g1,\n" * 9_000 + "Aurora,g2,4\nAurora,g1,\n")
    assert [review.guest_key for review in found.reviews if review.rating] == ["g2"]
