"""Sets up a floor from inside a real Chung's process: see `Chung.call`."""

from casino import jobs
from casino.db import locks
from casino.models import Role, Staff, Token
from paigow import catalog
from tables.live import play


def open_tables(count, game):
    tokens = {}
    with locks.locked_transaction():
        for number in range(1, count + 1):
            table = play.create_table(f"T{number}", catalog.game(game))
            dealer = Staff.objects.create(username=f"dealer{number}", role=Role.DEALER)
            tokens[table.code] = Token.issue(dealer, table.code)
    return tokens


def give_pin(username, pin):
    dealer = Staff.objects.get(username=username)
    dealer.set_pin(pin)
    dealer.save()


def queue_a_verification():
    jobs.start("verify", "Verify the record", None)
