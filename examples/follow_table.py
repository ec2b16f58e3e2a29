"""Print what happens at a running `knuckle play`, until its game is over. It needs only the standard library.

python examples/follow_table.py http://127.0.0.1:8000 [TOKEN]
"""

import json
import sys
from urllib.request import Request, urlopen

address, *token = sys.argv[1:]
headers = {"Authorization": f"Bearer {token[0]}"} if token else {}

with urlopen(Request(f"{address}/api/events", headers=headers)) as stream:
    event = ""
    for line in stream:
        field, _, text = line.decode().strip().partition(": ")
        if field == "event":
            event = text
        elif field == "data":
            data = json.loads(text)
            if event == "throw":
                print(f"Move {data['move_number']}: {data['player']} threw {data['move']}", flush=True)
            elif event == "question":
                print(f"{data['text']} ({data['reason']})", flush=True)
            elif event == "correction":
                print(*data["lines"], sep=". ", flush=True)
            elif event == "state":
                print(", ".join(f"{player['name']} {player['score']}" for player in data["players"]), flush=True)
                if data["over"]:
                    break
