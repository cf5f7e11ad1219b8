def normalize(db, approve):
    def review(original, replacement):
        if not approve(sorted(row["city"] for row in db.table("cities").rows)):
            raise PermissionError("the cities were not approved")

    db.table("people").extract("city", table="cities", fk_column="city_id", before_swap=review)
