@param String text
@if(text == null)<span class="null">null</span>@else${dev.dimload.value.Shown.line(text)}@endif
