@import dev.dimload.web.Failure
@import dev.dimload.web.Links
@param Failure failure
@if(failure.retry() != null)
  <a class="badge ${failure.isRepaired() ? "loaded" : "skipped"}" href="${Links.load(failure.retry().id())}">${failure.isRepaired() ? "repaired by" : "tried again as"} load ${failure.retry().id()}</a>
@endif
