@import dev.dimload.web.LoadWithRetry
@import dev.dimload.web.Links
@param LoadWithRetry load
@if(load.retry() != null)
  <a class="badge ${load.isRepaired() ? "loaded" : "skipped"}" href="${Links.load(load.retry().id())}">${load.isRepaired() ? "repaired by" : "tried again as"} load ${load.retry().id()}</a>
@endif
