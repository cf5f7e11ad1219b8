import pixeltable as pxt


def longest(csv_path, city, n):
    trips = pxt.create_table("trips", source=str(csv_path), source_format="csv", if_exists="replace_force")
    query = (
        trips.where(trips.city == city)
        .order_by(trips.km, ascending=False)
        .select(trips.rider, trips.km)
        .limit(n)
    )
    return [dict(row) for row in query.collect()]
