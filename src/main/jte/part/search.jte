@import dev.dimload.feed.DimensionFeed
@import dev.dimload.web.FeedPage
@import java.util.List
@param DimensionFeed feed
@param List<String> key
<form role="search" action="${FeedPage.address(feed.name())}/member">
  @for(int part = 0; part < feed.key().size(); part++)
    <label>${feed.key().get(part)} <input name="key" required value="${part < key.size() ? key.get(part) : null}"></label>
  @endfor
  <button>Show history</button>
</form>
