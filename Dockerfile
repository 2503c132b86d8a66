FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        tesseract-ocr libreoffice-writer-nogui libreoffice-draw-nogui default-jre-headless \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/milepost
COPY requirements/base.txt requirements/
RUN pip install --no-cache-dir -r requirements/base.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home milepost \
    && install -d -o milepost -m 700 /var/lib/milepost

USER milepost
WORKDIR /var/lib/milepost
ENV MILEPOST_HOME=/var/lib/milepost PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["milepost", "serve", "--host", "0.0.0.0"]
