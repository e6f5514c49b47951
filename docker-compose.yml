# docker compose up -d            starts the daemon
# docker compose logs daemon      shows an address for each role
# docker compose run --rm client  plays in it
# docker compose up -d front      starts a cluster on port 8080 instead: see docs/hosting.md

x-node: &node
  build: .
  profiles: [cluster]
  environment:  # the tokens come from the shell, or from a file .env
    LIFED_DATABASE: postgresql://life@database/life
    LIFED_NATS: nats://nats:4222
    LIFED_PUBLIC_URL:
    LIFED_HOST_TOKEN:
    LIFED_PLAYER_TOKEN:
    LIFED_VIEWER_TOKEN:
  depends_on:
    database: {condition: service_healthy}
    nats: {condition: service_started}
  restart: unless-stopped

services:
  daemon:
    build: .
    environment:
      LIFED_ALLOW_HOST: daemon
      LIFED_PUBLIC_URL: ${LIFED_PUBLIC_URL:-http://127.0.0.1:3323}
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

  # Whoever reaches these two is trusted, so their ports are not published.
  database:
    image: postgres:17
    profiles: [cluster]
    environment:
      POSTGRES_USER: life
      POSTGRES_HOST_AUTH_METHOD: trust
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, life]
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data
    restart: unless-stopped

  nats:
    image: nats:2.10
    profiles: [cluster]
    restart: unless-stopped

  first:
    <<: *node
    command: [lifed, --host, 0.0.0.0, --node, first]

  second:
    <<: *node
    command: [lifed, --host, 0.0.0.0, --node, second]

  relay:
    <<: *node
    command: [lifed, --host, 0.0.0.0, --node, relay, --relay]

  front:
    image: nginx:stable
    profiles: [cluster]
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ./docs/examples/cluster-nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      first: {condition: service_healthy}
      second: {condition: service_healthy}
      relay: {condition: service_healthy}
    restart: unless-stopped

volumes:
  games:
  database:
