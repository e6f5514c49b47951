FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir '/src[cluster,sat]' && rm -r /src && useradd --create-home life
# The kernels are for the builder's processor. On another kind, the daemon compiles its own in the
# background, and keeps them with the games.
RUN lifed compile

USER life
WORKDIR /home/life
RUN mkdir data
ENV LIFED_DATA_DIR=/home/life/data XDG_CACHE_HOME=/home/life/data/cache
EXPOSE 3323
HEALTHCHECK --interval=10s --timeout=3s \
    CMD ["python", "-c", "import http.client as http; daemon = http.HTTPConnection('127.0.0.1', 3323); daemon.request('GET', '/healthz'); assert daemon.getresponse().status == 200"]
CMD ["lifed", "--host", "0.0.0.0"]
