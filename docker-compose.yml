# The agency deployment. See docs/deployment.md.
name: milepost

x-milepost: &milepost
  build: .
  restart: unless-stopped
  init: true
  env_file: # for any other setting
    - {path: .env, required: false}
  environment:
    DATABASE_URL: postgres://milepost:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD=<letters and digits> in .env}@postgres/milepost
    REDIS_URL: redis://redis:6379/0
    SOLR_URL: http://solr:8983/solr/milepost
  volumes:
    - files:/var/lib/milepost

x-health: &health
  interval: 10s
  timeout: 8s
  retries: 6
  start_period: 60s

services:
  web:
    <<: *milepost
    ports:
      - ${MILEPOST_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
      solr: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]

  worker:
    <<: *milepost
    command: celery -A portal.celery worker --concurrency 4 --loglevel warning
    depends_on:
      web: {condition: service_healthy} # which has set up the database
    healthcheck:
      <<: *health
      test: celery -A portal.celery inspect ping --timeout 5 --destination celery@$$(hostname)

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: milepost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      test: pg_isready --host 127.0.0.1 --username milepost

  redis:
    image: redis:7.2 # the last series under the BSD licence
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      <<: *health
      test: redis-cli ping

  solr: # It has no authentication: never publish its port.
    image: solr:9.10.1
    restart: unless-stopped
    command: solr-precreate milepost /configset
    volumes:
      - solr:/var/solr
      - ./search/backends/configset:/configset:ro
    healthcheck:
      <<: *health
      test: curl --fail --silent 'http://127.0.0.1:8983/solr/milepost/select?q=*:*&rows=0'

volumes:
  files:
  postgres:
  redis:
  solr:
