from connote.cli.main import main

raise SystemExit(main())
