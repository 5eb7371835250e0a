@import dev.dimload.action.status.Concern
@import dev.dimload.web.PageText
@import java.util.List
@param List<Concern> concerns
@if(!concerns.isEmpty())
  <ul class="card concerns">
    @for(Concern concern : concerns)
      <li>
        <p>
          <span class="badge failed">${concern.kind().words()}</span>
          <a class="subject" href="${PageText.link(concern)}">@template.part.value(concern.subject())</a>
          <span class="quiet">${concern.feed()}</span>
        </p>
        <p class="message">${concern.cause()}</p>
        <p class="quiet">${concern.advice()}</p>
      </li>
    @endfor
  </ul>
@endif
