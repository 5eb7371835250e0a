@import dev.dimload.web.FeedPage
@import dev.dimload.web.PageText
@import gg.jte.Content
@import java.time.Instant
@param String title
@param String feed = null
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · dimload</title>
  <link rel="stylesheet" href="/style.css">
  <link rel="icon" href="/icon.svg">
</head>
<body>
<header>
  <nav>
    <a class="brand" href="/"><img src="/icon.svg" alt="" width="20" height="20">dimload</a>
    @if(feed != null)
      <span class="quiet">/</span> <a href="${FeedPage.address(feed)}">${feed}</a>
    @endif
    <span class="clock quiet">${PageText.time(Instant.now())}</span>
  </nav>
</header>
<main>
  ${content}
</main>
</body>
</html>
