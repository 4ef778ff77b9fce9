# Two web processes and two workers. Set PROVOD_SECRET_KEY and POSTGRES_PASSWORD, then:
#   docker compose --file deploy/compose.yaml up --build
# The web processes listen on 127.0.0.1:8000 and :8001. List both in the upstream of nginx.conf.
#
# Each of the four opens at most 10 connections, so PostgreSQL's 100 leave room for five more processes.
# Each process uses one core, and about 130 MB when idle. Reading a file or a built-in model takes a process of its own.

x-provod: &provod
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgres://provod@postgres/provod
    PGPASSWORD: ${POSTGRES_PASSWORD:?} # apart from the URL, so that it may hold any character
    REDIS_URL: redis://redis
    PROVOD_SECRET_KEY: ${PROVOD_SECRET_KEY:?}
    PROVOD_URL: ${PROVOD_URL:-}
    PROVOD_MODEL: ${PROVOD_MODEL:-}
    PROVOD_PROTOCOL: ${PROVOD_PROTOCOL:-}
    PROVOD_CALLS_AT_ONCE: ${PROVOD_CALLS_AT_ONCE:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web: &web
    <<: *provod
    command: serve --host 0.0.0.0 --no-worker
    ports: ["127.0.0.1:8000:8000"]
  web-2:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]
  worker:
    <<: *provod
    command: worker
    deploy: { replicas: 2 }
  postgres:
    image: postgres:17
    command: postgres -c max_connections=100
    restart: unless-stopped
    environment:
      POSTGRES_USER: provod
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username provod
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save ""

volumes:
  data:
  postgres:
