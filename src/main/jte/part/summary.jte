@import dev.dimload.value.MessageText
@import dev.dimload.web.FeedSummary
@import dev.dimload.web.FeedPage
@import dev.dimload.web.PageText
@param FeedSummary summary
!{String name = summary.feed().name();}
<article class="feed" id="feed-${name}">
  <div>
    <h3><a href="${FeedPage.address(name)}">${name}</a> <span class="badge ${summary.state().style}">${summary.state().label}</span></h3>
    <p class="quiet">${summary.kind()} · ${summary.feed().table().toString()}</p>
  </div>
  <div>
    @if(summary.recent().isEmpty())
      <p class="quiet">No loads yet</p>
    @else
      !{var last = summary.recent().get(0);}
      <p>@template.part.file(last) <span class="quiet when" title="${PageText.time(last.startedAt())}">${PageText.ago(last.startedAt())}</span></p>
      <p class="quiet">${last.status() == dev.dimload.ledger.Status.LOADED ? PageText.result(last) : last.status().label()}</p>
    @endif
  </div>
  <div>
    <p>
      ${MessageText.number(summary.waiting().size())} waiting
      @if(summary.failedFiles() > 0)
        · <a class="alarm" href="${FeedPage.address(name)}?only=failed">${MessageText.number(summary.failedFiles())} failed</a>
      @endif
    </p>
    <p class="quiet">Next poll: <span class="when">${summary.nextPoll()}</span></p>
  </div>
  @template.part.chart(summary.chart())
  @if(!summary.waiting().isEmpty())
    <p class="across quiet">Waiting: ${summary.waitingNames()}</p>
  @endif
  @if(summary.blockedReason() != null)
    <p class="across callout failed"><strong>Why it waits:</strong> ${summary.blockedReason()}</p>
  @endif
</article>
