"""Where reviews, bookings, hotels and guests come from, and how they reach the raw tables."""
