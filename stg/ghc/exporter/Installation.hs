{-# LANGUAGE CPP #-}

-- | The directory @lib/reprise/ghc@, which holds this program as @bin/ghc@.
module Installation
  ( Installation (..), findInstallation, loadOperations, getPackageDatabase, getReprisePath, hostCompiler, hostLibraryDirectory
  ) where

import System.Environment (getExecutablePath)
import System.FilePath (takeDirectory, (</>))

import Render (Operations, readOperations)

data Installation = Installation
  { installDirectory :: FilePath
  , versionKey :: String -- ^ Changes with anything that affects the exported STG.
  }

findInstallation :: IO Installation
findInstallation = do
  directory <- takeDirectory . takeDirectory <$> getExecutablePath
  Installation directory <$> readFile (directory </> "version")

loadOperations :: Installation -> IO Operations
loadOperations installation = readOperations <$> readFile (installDirectory installation </> "operations")

-- | Replaces GHC's global database, where Debian also registers libraries that have no STG.
getPackageDatabase :: Installation -> FilePath
getPackageDatabase installation = installDirectory installation </> "package.conf.d"

getReprisePath :: Installation -> FilePath
getReprisePath installation = installDirectory installation </> "../../../bin/reprise"

hostCompiler, hostLibraryDirectory :: FilePath
hostCompiler = GHC_PATH
hostLibraryDirectory = GHC_LIBDIR
