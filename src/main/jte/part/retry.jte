@import dev.dimload.web.LoadPage.LoadWithRetry
@import dev.dimload.web.LoadPage
@param LoadWithRetry load
@if(load.retry() != null)
  <a class="badge ${load.isRepaired() ? "loaded" : "skipped"}" href="${LoadPage.address(load.retry().id())}">${load.isRepaired() ? "repaired by" : "tried again as"} load ${load.retry().id()}</a>
@endif
