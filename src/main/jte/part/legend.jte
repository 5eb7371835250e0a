@import dev.dimload.web.Chart
@import dev.dimload.web.FeedSummary
@import java.util.List
@param List<FeedSummary> feeds
<ul class="legend">
  @for(String style : Chart.legend(feeds))
    <li class="swatch ${style}">${style}</li>
  @endfor
</ul>
