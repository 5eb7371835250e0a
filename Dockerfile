FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Dmaven.test.skip package \
    && mkdir /opt/dimload \
    && tar -xzf target/dimload-*.tar.gz -C /opt/dimload --strip-components=1

FROM eclipse-temurin:17-jre
COPY --from=build /opt/dimload /opt/dimload
RUN useradd --uid 10001 --user-group --home-dir /var/lib/dimload dimload \
    && install -d -o dimload -g dimload /var/lib/dimload /var/lib/dimload/routes /var/lib/dimload/inbox /opt/dimload/cache
USER dimload
ENV PATH=/opt/dimload/bin:$PATH DIMLOAD_HOME=/var/lib/dimload
WORKDIR /var/lib/dimload
RUN DIMLOAD_CDS=make dimload --help >/dev/null
EXPOSE 8480
ENTRYPOINT ["dimload"]
CMD ["run", "--host", "0.0.0.0"]
