@param String newer
@param String older
@if(newer != null || older != null)
  <nav class="pager">
    @if(newer != null)<a rel="prev" href="${newer}">← Newer</a>@endif
    @if(older != null)<a rel="next" href="${older}">Older →</a>@endif
  </nav>
@endif
