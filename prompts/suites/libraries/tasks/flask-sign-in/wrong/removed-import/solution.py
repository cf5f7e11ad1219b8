from datetime import timedelta

from flask import Flask, abort, escape, redirect, request, session, url_for


def create_app(secret, passwords):
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=secret,
        SESSION_COOKIE_NAME="shop",
        SESSION_COOKIE_SAMESITE="Strict",
        PERMANENT_SESSION_LIFETIME=timedelta(minutes=30),
    )

    @app.post("/login")
    def login():
        user = request.form.get("user")
        if user not in passwords or passwords[user] != request.form.get("password"):
            abort(401)
        session.permanent = True
        session["user"] = user
        return redirect(url_for("account"))

    @app.get("/account")
    def account():
        if "user" not in session:
            abort(401)
        return f"<h1>Hello, {escape(session['user'])}</h1>"

    @app.post("/logout")
    def logout():
        session.clear()
        return "", 204

    return app
