@import dev.dimload.ledger.Status
@import dev.dimload.value.MessageText
@import dev.dimload.web.LoadPage
@import dev.dimload.web.PageText
@param dev.dimload.web.LoadPage page
!{var load = page.load();}
!{var receipt = load.receipt();}
@template.part.layout(title = PageText.file(load), feed = page.feed() == null ? null : receipt.feed(), content = @`
  <h1>
    ${PageText.file(load)}
    <span class="badge ${load.status().label()}">${load.status().label()}</span>
    @template.part.retry(page.withRetry())
  </h1>
  <p class="lead">
    Load ${load.id()} of ${receipt.feed()}
    @if(receipt.retries() != null)
      · a new try of <a href="${LoadPage.address(receipt.retries())}">load ${receipt.retries()}</a>
    @endif
  </p>

  @if(load.status() == Status.FAILED)
    <div class="callout failed">
      <p>${PageText.result(load)}</p>
      <p class="quiet">
        None of it was loaded.
        @if(receipt.claim() != null && page.withRetry().retry() == null)
          Mend the file in <code>inbox/${receipt.feed()}/failed/</code>, and move it back to the inbox under the name it has there.
        @endif
      </p>
    </div>
  @elseif(load.status() == Status.SKIPPED)
    <p class="callout skipped">${PageText.result(load)}</p>
  @else
    @if(load.status() == Status.UNDONE)
      <p class="callout undone">These changes have been taken back.</p>
    @endif
    <ul class="counts">
      <li class="card"><strong>${MessageText.number(load.counts().read())}</strong> <span>read</span> <small>rows in all</small></li>
      @for(var outcome : page.outcomes())
        <li class="card">
          <strong>${MessageText.number(load.counts().of(outcome))}</strong>
          <span class="swatch ${outcome.label()}">${outcome.label()}</span>
          <small>${PageText.meaning(outcome)}</small>
        </li>
      @endfor
    </ul>
  @endif

  <dl class="card values">
    <div><dt>Arrived</dt><dd>${PageText.time(receipt.arrivedAt())}</dd></div>
    <div><dt>Started</dt><dd>${PageText.time(load.startedAt())}</dd></div>
    @if(load.effective() != null)
      <div>
        <dt>Dated</dt>
        <dd>@if(load.effective().time() != null)${PageText.time(load.effective().time())}, @endif by ${load.effective().origin().words()}</dd>
      </div>
    @elseif(receipt.asOf() != null)
      <div><dt>As of</dt><dd>${PageText.time(receipt.asOf())}</dd></div>
    @endif
    <div><dt>Took</dt><dd>${PageText.took(load.took())}</dd></div>
    @if(receipt.hash() != null)
      <div><dt>Size</dt><dd>${PageText.size(receipt.size())}</dd></div>
    @endif
  </dl>

  @if(!page.notes().isEmpty())
    <h2>Notes</h2>
    <ul class="card">
      @for(String note : page.notes())
        <li>${note}</li>
      @endfor
    </ul>
  @endif

  @if(!page.reports().isEmpty())
    <h2>Reports</h2>
    <ul class="card">
      @for(var report : page.reports())
        <li><a class="file" href="${report.link()}">${report.name()}</a> <span class="quiet">${PageText.size(report.size())}</span></li>
      @endfor
    </ul>
  @endif

  @if(!page.sample().isEmpty())
    <h2>A sample of its changes</h2>
    <div class="card">
      <table class="changes">
        <thead><tr><th>Change</th><th>Key</th><th>Column</th><th>Old</th><th>New</th></tr></thead>
        <tbody>
          @for(var change : page.sample())
            <tr>
              <td><span class="swatch ${change.outcome().label()}">${change.outcome().label()}</span></td>
              <td>
                @if(page.memberLink(change) == null)
                  ${MessageText.line(change.key())}
                @else
                  <a href="${page.memberLink(change)}">${MessageText.line(change.key())}</a>
                @endif
              </td>
              @if(change.column() == null)
                <td colspan="3" class="quiet">the whole row</td>
              @elseif(change.outcome() == dev.dimload.history.Outcome.FIXED)
                <td>${change.column()}</td>
                <td>@template.part.value(change.before()) <span class="quiet">(kept)</span></td>
                <td><del>@template.part.value(change.after())</del></td>
              @else
                <td>${change.column()}</td>
                <td><del>@template.part.value(change.before())</del></td>
                <td><mark>@template.part.value(change.after())</mark></td>
              @endif
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
