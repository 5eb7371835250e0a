@import dev.dimload.value.MessageText
@import dev.dimload.web.PageText
@param dev.dimload.web.FrontPage page
@template.part.layout(title = page.headline(), content = @`
  <h1 class="verdict ${page.state().style}">${page.headline()}</h1>
  <p class="lead">
    @if(page.feeds().isEmpty())
      Write a feed file with <code>dimload init</code>, and it shows here.
    @else
      ${MessageText.count(page.feeds().size() + page.calendars().size(), "feed")} ·
      ${MessageText.count(page.waitingFiles(), "file")} waiting ·
      ${MessageText.count(page.failedFiles(), "file")} in <code>failed/</code>
    @endif
  </p>

  @for(String problem : page.routeProblems())
    <p class="callout failed"><strong>One of your own routes failed:</strong> ${problem}</p>
  @endfor

  @if(!page.failures().isEmpty())
    <h2>Latest failed files</h2>
    <ul class="card failures">
      @for(var failure : page.failures())
        <li class="${failure.retry() == null ? "open" : "closed"}">
          <p>
            @template.part.file(failure.load())
            <span class="quiet">${failure.load().feed()} ·</span>
            <span class="quiet when" title="${PageText.time(failure.load().startedAt())}">${PageText.ago(failure.load().startedAt())}</span>
            @template.part.retry(failure)
          </p>
          <p class="reason">${PageText.result(failure.load())}</p>
        </li>
      @endfor
    </ul>
  @endif

  @if(!page.feeds().isEmpty() || !page.calendars().isEmpty())
    <div class="heading">
      <h2>Feeds</h2>
      @template.part.legend(page.feeds())
    </div>
    <section class="card">
      <div class="feed captions"><span>Feed</span><span>Last load</span><span>Inbox</span><span>Recent loads</span></div>
      @for(var feed : page.feeds())
        @template.part.summary(feed)
      @endfor
      @for(var calendar : page.calendars())
        <article class="feed">
          <div>
            <h3>${calendar.name()}</h3>
            <p class="quiet">Calendar · ${calendar.table().toString()}</p>
          </div>
          <p class="quiet">${calendar.from().toString()} to ${calendar.to().toString()}, filled when needed</p>
        </article>
      @endfor
    </section>
  @endif
`)
