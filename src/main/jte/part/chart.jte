@import dev.dimload.web.Chart
@import dev.dimload.web.LoadPage
@import dev.dimload.web.PageText
@param Chart chart
<svg class="chart" viewBox="0 0 ${chart.width()} ${Chart.HEIGHT}" preserveAspectRatio="none" role="group" aria-label="Recent loads, oldest first">
  @for(Chart.Bar bar : chart.bars())
    <a href="${LoadPage.address(bar.load().id())}" tabindex="-1">
      <title>${PageText.file(bar.load())}, ${bar.load().status().label()}: ${PageText.result(bar.load())}</title>
      <rect class="slot" x="${bar.x()}" y="0" width="${Chart.PITCH - 2}" height="${Chart.HEIGHT}"></rect>
      @for(Chart.Segment segment : bar.segments())
        <rect class="${segment.style()}" x="${bar.x()}" y="${segment.y()}" width="${Chart.PITCH - 2}" height="${segment.height()}"></rect>
      @endfor
    </a>
  @endfor
  @for(int x = chart.bars().size() * Chart.PITCH; x < chart.width(); x += Chart.PITCH)
    <rect class="slot" x="${x}" y="0" width="${Chart.PITCH - 2}" height="${Chart.HEIGHT}"></rect>
  @endfor
</svg>
