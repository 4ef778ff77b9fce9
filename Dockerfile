FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --constraints /source/requirements.lock /source \
    && useradd --home-dir /data --create-home provod

USER provod
ENV PROVOD_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["provod"]
CMD ["serve", "--host", "0.0.0.0"]
