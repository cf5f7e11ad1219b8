import click
from flask import Flask, abort, g


def create_app(connect):
    app = Flask(__name__)

    def database():
        if "database" not in g:
            g.database = connect()
        return g.database

    def amount_of(item):
        row = database().execute("SELECT amount FROM stock WHERE item = ?", [item]).fetchone()
        return row[0] if row else None

    @app.teardown_appcontext
    def close_database(error):
        if "database" in g:
            g.pop("database").close()

    @app.get("/stock/<item>")
    def stock(item):
        amount = amount_of(item)
        if amount is None:
            abort(404)
        return {"item": item, "amount": amount}

    @app.get("/health")
    def health():
        return "ok"

    @app.cli.command("restock")
    @click.argument("item")
    @click.argument("amount", type=int)
    def restock(item, amount):
        total = (amount_of(item) or 0) + amount
        with database() as connection:
            connection.execute("INSERT OR REPLACE INTO stock VALUES (?, ?)", [item, total])
        click.echo(total)

    return app
