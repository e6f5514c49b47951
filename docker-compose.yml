# docker compose up -d            starts the daemon
# docker compose logs daemon      shows an address for each role
# docker compose run --rm client  plays in it
services:
  daemon:
    build: .
    environment:
      LIFED_ALLOW_HOST: daemon
    ports:
      - "127.0.0.1:3323:3323"
    volumes:
      - games:/home/life/data
    restart: unless-stopped

  client:
    build: .
    profiles: [client]
    # It plays as a host, with the token that the daemon keeps in its volume.
    entrypoint:
      - sh
      - -c
      - LIFECLIENT_TOKEN=$$(sed -n 's/^host //p' data/tokens) exec lifeclient "$$@"
      - lifeclient
    volumes:
      - games:/home/life/data:ro
    command: []
    environment:
      LIFECLIENT_URL: ws://daemon:3323
    stdin_open: true
    tty: true
    depends_on:
      daemon:
        condition: service_healthy

volumes:
  games:
