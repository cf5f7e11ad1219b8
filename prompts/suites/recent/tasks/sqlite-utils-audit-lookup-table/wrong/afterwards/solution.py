def normalize(db, approve):
    with db.atomic():
        db.table("people").extract("city", table="cities", fk_column="city_id")
        if not approve(sorted(row["city"] for row in db.table("cities").rows)):
            raise PermissionError("the cities were not approved")
