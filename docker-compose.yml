# PostgreSQL and the service. The passwords come from .env: see docs/install.md.
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_DB: warehouse
      POSTGRES_USER: loader
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/install.md shows}
    ports:
      - "127.0.0.1:${POSTGRES_PORT:-5432}:5432"
    volumes:
      - warehouse:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=loader, --dbname=warehouse]
      interval: 5s
      retries: 12
    restart: unless-stopped

  dimload:
    build: .
    # The owner of inbox/, since the service moves the files in it.
    user: "${DIMLOAD_UID:-1000}:${DIMLOAD_GID:-1000}"
    environment:
      DIMLOAD_DATABASE_URL: postgresql://loader@postgres/warehouse
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/install.md shows}
      DIMLOAD_WEB_PASSWORD: ${DIMLOAD_WEB_PASSWORD:?set it in .env, as docs/install.md shows}
      JAVA_OPTS: ${JAVA_OPTS:-}
    ports:
      - "127.0.0.1:${DIMLOAD_PORT:-8480}:8480"
    volumes:
      - ./routes:/var/lib/dimload/routes:ro
      - ./inbox:/var/lib/dimload/inbox
    depends_on:
      postgres:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  warehouse:
